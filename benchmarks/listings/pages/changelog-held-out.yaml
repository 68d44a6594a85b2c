# Model-labelled. The pages are in packages of Debian 12. The format is in ../README.md.
# Held out: measure on these, but fit no weight and write no rule with them in view.
topic: changelog
each: [change]
pages:
  exiftool:
    package: libimage-exiftool-perl
    path: usr/share/doc/libimage-exiftool-perl/html/history.html
    starts: a[name^=v]
    until: a[name]
    fields:
      version: {select: 'a[name] > b', match: 'Version (\S+)'}
      date: {select: 'a[name] > b', match: '^(.+?) - '}
      change: li
  geographiclib:
    package: geographiclib-doc
    path: usr/share/doc/geographiclib/html/changes.html
    record: .textblock > ul > li
    fields:
      version: {match: '^Version (\S+)'}
      date: {match: '^Version \S+ \(released (.+?)\)'}
      change: li li
  nsis:
    package: nsis-doc
    path: usr/share/doc/nsis/Docs/AppendixF.html
    starts: h2:not(:last-of-type)
    until: h2
    fields:
      version: {select: h2, match: '^\S+ (.+)'}
      date: {select: h2 + p, match: '^Released on (.+)'}
      change: li, p:not(h2 + p)
  requests:
    package: python-requests-doc
    path: usr/share/doc/python-requests-doc/html/community/updates.html
    record: '#release-history > section:not(#dev)'
    skip: .headerlink
    fields:
      version: {select: h2, match: '^\S+'}
      date: {select: h2, match: '\((.+)\)'}
      change: {select: 'li, p:not(:has(+ ul))', match: '^(?!.{,30}:$).+'}
