# Model-labelled. The pages are in packages of Debian 12. The format is in ../README.md.
topic: changelog
each: [change]
pages:
  auctex: # Texinfo, in an appendix with other matter; no dates
    package: auctex
    path: usr/share/doc/auctex/HTML/auctex/Appendices.html
    starts: span[id^=News-in] + h4
    until: h3, h4
    fields:
      version: {select: h4, match: '\d\S*'}
      change: li, p
  doxygen: # Doxygen
    package: doxygen-doc
    path: usr/share/doc/doxygen/html/changelog.html.gz
    starts: .textblock h1, .textblock h2
    fields:
      version: {select: 'h1, h2', match: 'Release (\S+)'}
      date: {match: '^.{,40}\(release date (.+?)\)'}
      change: li
  flask: # Sphinx
    package: python-flask-doc
    path: usr/share/doc/python-flask-doc/html/changes.html
    record: '#changes > section'
    skip: .headerlink
    fields:
      version: {select: h2, match: '\d\S*'}
      date: {select: h2 + p, match: '\d{4}-\d\d-\d\d'}
      change: li, p + p
  luaexpat: # a definition list, on the project's home page
    package: lua-expat-dev
    path: usr/share/doc/lua-expat-dev/docs/index.html
    starts: dl.history > dt
    fields:
      version: {select: dt, match: '\d[^[]*[^[ ]'}
      date: {select: dt, match: '\[(.+)\]'}
      change: li, dd:not(:has(li))
  mkdocs: # Markdown
    package: mkdocs-doc
    path: usr/share/doc/mkdocs/html/about/release-notes.html
    starts: h2[id^=version]
    skip: .headerlink, .admonition-title
    fields:
      version: {select: h2, match: '\d\S*'}
      date: {select: h2, match: '\((.+)\)'}
      change: &uncaptioned {select: 'li, p', match: '^(?!.{,30}:$).+'}
  postgis: # DocBook, in an appendix of the whole manual
    package: postgis-doc
    path: usr/share/doc/postgis-doc/postgis.html
    record: .appendix > .sect1
    fields:
      version: {select: h2, match: ' (\d\S*)'}
      date: {select: .sect1 > p, match: '^(?:Release date: )?(\d{4}[-/]\w+[-/]\w+)'}
      change: {select: 'li, p', match: '^(?!Release date|\d{4}/|.{,30}:$).+'}
  sqlite: # hand-written, with the date before the version
    package: sqlite3-doc
    path: usr/share/doc/sqlite3/changes.html
    starts: h3
    fields:
      version: {select: h3, match: '\((\d.*?)\)'}
      date: {select: h3, match: '^\S+'}
      change: *uncaptioned
  tomcat: # XSLT, with a subsection for each component
    package: tomcat10-docs
    path: usr/share/tomcat10-docs/docs/changelog.html
    starts: '#content > h3'
    fields:
      version: {select: h3, match: 'Tomcat (\S+)'}
      date: {select: h3 > span, match: '\d{4}-\d\d-\d\d'}
      change: li, p
  xerces: # tables for layout, and a table of changes within a release
    package: libxerces-c-doc
    path: usr/share/doc/libxerces-c-doc/html/releases_archive.html
    record: a[name] + table
    fields:
      version: {select: 'font[size="+1"]', match: '\+\+ ([^ :]+)'}
      date: {select: 'font[size="+1"]', match: '\w+\.? \d+, \d{4}'}
      change: li, p, font > table tr + tr > td:last-child
  xterm: # hand-written; a version is a plain number
    package: xterm
    path: usr/share/doc/xterm/xterm.log.html
    starts: h1 ~ h1
    fields:
      version: {select: h1, match: '#(\d+)'}
      date: {select: h1, match: '\d{4}/\d+/\d+'}
      change: *uncaptioned
