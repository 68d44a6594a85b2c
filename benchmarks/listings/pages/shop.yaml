# Model-labelled. The pages are those of WCXB (CC BY 4.0). The format is in ../README.md.
# The price is the one to pay, not a former one. A range is one price.
topic: shop
pages:
  collection/bose:
    record: .product-grid .product-tile
    fields: {name: .tile-body__product-info > a, price: .sales .value}
  collection/cuisinart:
    record: .product-grid .product-card
    fields: {name: .product-title, price: .sales .value}
  collection/generationtux:
    record: '#item-list .col-span-6'
    fields: {name: h2, price: .text-md}
  collection/georgjensen:
    record: li.grid-tile
    fields: {name: .product-name, price: .product-sales-price}
    unlabelled: [description] # a line of materials
  collection/humanscale:
    record: .page-content > .product-items > .product-item
    fields:
      name: .title
      price: {select: .original-price, match: '\$[\d,.]+'}
    unlabelled: [description] # lines of measures
  collection/officechairsusa:
    record: li.product
    fields: {name: .card-title, price: .price--withoutTax, brand: .brand-name}
  collection/regencychess:
    record: '#productListing .product_box'
    skip: .normalprice, .productPriceDiscount
    fields:
      name: p > a.bold
      price: {select: p + p, match: '\$[\d,.]+'}
  collection/rocksolar:
    record: '#filter-results product-card'
    fields:
      name: .card__title
      price: {select: .price__default .price__current, match: '\$[\d,.]+'}
      brand: .card__vendor
  collection/sakeone:
    record: .product-card
    fields:
      name: h5
      price: {select: .product-card-price-holder, match: '\$[\d,.]+'}
    unlabelled: [description] # a grade
  collection/shopinthekitchen:
    record: .product-list-item
    fields: {name: h4, price: .price > .money, brand: .vendor}
  collection/stauer:
    record: .card.mb-7
    skip: .text-decoration-line-through
    fields:
      name: .card-body > div:first-child > a
      price: {select: .text-muted > div, match: '\$[\d,.]+'}
  collection/thedashcamstore:
    record: li.product
    fields: {name: .card-title, price: .price--withoutTax, brand: .card-text-brand-name}
  collection/thehumansolution:
    record: li.product
    fields: {name: .card-title, price: .price--withoutTax}
  listing/bestsharpeningstones:
    record: .cat_box
    fields:
      name: {select: h2, match: '^[^$]*[^$ ]'}
      price: {select: h2, match: '\$.*'}
      description: .cat_description
  listing/chessbazaar:
    record: ol.products > li
    skip: .old-price
    fields: {name: .product-item-link, price: .price}
  listing/etsy:
    record: '#search-results .v2-listing-card'
    skip: .wt-screen-reader-only
    fields:
      name: h2
      price: {select: p.lc-price, match: '[A-Z]{3} ?[\d,.]+'}
    unlabelled: [brand] # the seller
  listing/promatcher:
    starts: '[id$=_gvCost] h3, [id$=_gvMemberCost] h3'
    fields:
      name: h3
      price: {match: '\$[\d,.]*\d(?: - \$[\d,.]*\d)?'}
    unlabelled: [description] # bare text between line breaks
  listing/samsclub:
    record: '[data-testid=item-stack] > div'
    fields:
      name: span.normal
      price: {select: .justify-start > div.b, match: '\$[\d,.]+'}
  listing/whiteflowerfarm:
    record: .thumb-wff
    fields:
      name: .item-name
      price: {select: .price, match: '\$[\d,.]+'}
