# Model-labelled. The pages are those of WCXB (CC BY 4.0). The format is in ../README.md.
# Featured articles at the head of a list are records. A date may be relative.
topic: articles
pages:
  collection/appleinsider:
    record: article.river-article
    fields: {title: h2, date: time, author: .river-author, summary: .river-desc}
  collection/ciodive:
    record: ul.feed > li.feed__item
    fields:
      title: .feed__title
      date: {select: .secondary-label, match: '\w+\.? \d+, \d{4}'}
      author: {select: .secondary-label, match: '^By ([^•]*[^• ])'}
      summary: .feed__description
  listing/aljazeera:
    record: article
    skip: .screen-reader-text
    fields: {title: h2, date: .date-simple, summary: .article-card__excerpt}
  listing/atspotify:
    record: .sticky-post, .post-card
    fields: {title: h4, date: '[class$=__date]', summary: '[class$=__description]'}
  listing/cabletv:
    record: .post-block
    fields:
      title: h4
      date: .author-area--date
      author: {select: .author-area--name, match: '^By (.+)'}
      summary: .post-block--excerpt
  listing/confessionsofafitfoodie:
    record: main article
    fields: {title: h2}
  listing/gamerant:
    record: .display-card
    fields: {title: .display-card-title, author: .article-author, summary: .display-card-excerpt}
  listing/goingzerowaste:
    record: article.Excerpt
    fields: {title: h2}
  listing/golang:
    starts: p.blogtitle:has(.date)
    until: p.blogtitle
    fields: {title: .blogtitle > a, date: .date, author: .author, summary: .blogsummary}
  listing/hospitalitynet:
    record: article.list-item
    skip: .show-on-load
    fields:
      title: h1
      date: timeago
      author: {select: .author, match: '^by (.+)'}
      summary: .list-details > p
  listing/kval:
    record: li.teaserItem
    fields: {title: '[class*=_headline] > a', date: .publishedSince, summary: p}
  listing/netflixtechblog:
    record: .fv > div > article # the copy for narrow screens is hidden
    fields:
      title: h2
      date: {select: .oz > .dm, match: '.+ ago|.+\d{4}'}
    unlabelled: [author, summary] # the subtitles name people, and the byline names the blog
  listing/skift:
    record: article.c-tease
    fields:
      title: h3
      date: time
      author: {select: .c-tease__byline, match: '^(.+?) ?\|'}
      summary: .c-tease__excerpt
  listing/slashdot:
    record: article.fhitem-story
    fields:
      title: .story-title > a
      date: {select: time, match: '^on (.+)'}
      author: {select: .story-byline, match: 'by (\S+)'}
      summary: .body
  listing/stackoverflow: # its own articles, without the boxes of links to other sites
    record: article:has([itemprop=name])
    fields:
      title: h1
      date: time
      author: '[itemprop=author]'
      summary: '[itemprop=abstract]'
  listing/ycombinator:
    starts: tr.athing
    fields: {title: .titleline > a, date: .age, author: .hnuser}
