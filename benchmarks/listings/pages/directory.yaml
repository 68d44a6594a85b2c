# Model-labelled. The pages are those of WCXB (CC BY 4.0). The format is in ../README.md.
topic: directory
pages:
  collection/peacetarget:
    record: li.product-category
    skip: mark.count
    fields: {name: h2}
  listing/berklee:
    record: ul.s-lg-link-list > li
    fields: {name: span > a, description: .s-lg-link-desc}
  listing/dev:
    record: '#events > .row:has(h2)'
    fields:
      name: h2
      location: {select: h3 > span, match: '^in (.+)'}
      date: time
    unlabelled: [description] # in most records, the line that holds the location
  listing/ghorba:
    record: .elementor-cta
    fields: {name: h2, description: .elementor-cta__description}
  listing/mtbproject:
    record: .card-container:has(.city-state), tr.trail-row
    fields: {name: 'h4, a > strong', location: '.city-state, td:nth-child(3)'}
  listing/thomasnet: # links under index letters
    record: .vert_cats_wrap > a
    fields: {name: a}
