name: shop
concepts:
  results: {kind: section, opening: true, instances: [products, items], record: [name, price, brand, description]}
  name: {kind: field, labels: [title, product]}
  price: {kind: field, type: money}
  brand: {kind: field, labels: [vendor, manufacturer]}
  description: {kind: field, extent: line}
