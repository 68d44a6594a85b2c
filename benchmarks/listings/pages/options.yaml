# Model-labelled. The pages are in a package of Debian 12. The format is in ../README.md.
topic: options
each: [option]
pages:
  pgupgrade:
    package: postgresql-doc-15
    path: usr/share/doc/postgresql-doc-15/html/pgupgrade.html
    starts: '[id="id-1.9.5.12.6"] .variablelist > dl > dt'
    fields: {option: .term, explanation: dd}
  pgwaldump:
    package: postgresql-doc-15
    path: usr/share/doc/postgresql-doc-15/html/pgwaldump.html
    starts: '[id="id-1.9.5.13.6"] .variablelist > dl > dt'
    fields: {option: .term, explanation: dd}
  pgarchivecleanup:
    package: postgresql-doc-15
    path: usr/share/doc/postgresql-doc-15/html/pgarchivecleanup.html
    starts: '[id="id-1.9.5.4.6"] .variablelist > dl > dt'
    fields: {option: .term, explanation: dd}
  oid2name:
    package: postgresql-doc-15
    path: usr/share/doc/postgresql-doc-15/html/oid2name.html
    starts: '[id="id-1.11.8.4.3.6"] .variablelist > dl > dt'
    fields: {option: .term, explanation: dd}
  vacuumlo:
    package: postgresql-doc-15
    path: usr/share/doc/postgresql-doc-15/html/vacuumlo.html
    starts: '[id="id-1.11.8.4.4.6"] .variablelist > dl > dt'
    fields: {option: .term, explanation: dd}
