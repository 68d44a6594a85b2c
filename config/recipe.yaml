# Recipes. Copy this file to start a topic of your own; docs/topics.md explains each key.
name: recipe

concepts:
  ingredients:
    kind: section
    items: ingredient
    instances: [you will need, "you'll need", what you need, shopping list, ingredient list,
      ingredientes, ingredienti, ingrediënten, ingredienser, zutaten, składniki]
  instructions:
    kind: section
    items: step
    instances: [directions, method, preparation, procedure, steps, how to make, how to cook,
      how to prepare, what to do, make it, instrucciones, preparación, preparazione, zubereitung,
      anleitung, bereiding, modo de preparo]
  notes:
    kind: section
    instances: [tips, recipe notes, "cook's notes", variations, substitutions, storage]
  nutrition:
    kind: section
    instances: [nutrition facts, nutritional information, nutritional info, nutritional values]

  title:
    kind: field
    main: true
    extent: line
  ingredient:
    kind: field
    type: quantity
    instances: [tablespoon, teaspoon, tbsp, tsp, pinch, to taste, chopped, minced, sliced, grated]
    patterns: ['^\W{0,3}(?:[½¼¾⅓⅔⅛]|\d+(?![\d.):]*(?:$|[.):] | ?(?:min|hour|hr|star|comment|review))))']
  step:
    kind: field
    instances: [preheat, heat, add, mix, stir, whisk, combine, bake, boil, simmer, cook, pour, place,
      put, serve, cut, remove, blend, season, drain, transfer, spread, cover, bring, fry, grill,
      roast, toss, beat, fold, knead, melt, chill, sprinkle, shake, strain, let]
  yield:
    kind: field
    extent: line
    labels: [serves, servings, makes]
    patterns: ['(?i)^(?:yields?|serves|servings?|makes)\W{0,3}(?:about )?\d.{0,30}$', '(?i)^\d+ servings?$']
  times:
    kind: field
    type: duration
    labels: [total time, total, ready in, takes, prep time, prep, preparation time, cook time, cook,
      cooking time, cooking, active time, active, hands-on time, inactive time, bake time, baking time,
      rest time, resting time, chill time, chilling time, additional time]

constraints:
  - parent(ingredients, ingredient)
  - parent(instructions, step)
