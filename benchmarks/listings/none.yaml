# Model-labelled. Pages of WCXB (CC BY 4.0) on which these topics should find no listing.
- topics: [articles, changelog, directory, jobs, publications, shop]
  pages:
    # Prose.
    - documentation/archlinux
    - documentation/docusaurus
    - documentation/go
    - documentation/python
    - documentation/qubit
    - documentation/react
    - service/cityofsouthfield
    - service/deloitte
    - service/glossier
    - service/postman
    - service/shtarklaw
    # A script would have loaded the records; menus, filters and prose remain.
    - collection/allenedmonds
    - collection/fleetfeet
    - collection/nationalbusinessfurniture
    - collection/watchfinder
    - listing/garmin
    - listing/skills
# Cards of features, or sections on like things. They could pass for a directory.
- topics: [articles, changelog, jobs, publications, shop]
  pages:
    - documentation/djangoproject
    - documentation/redis
    - documentation/supabase
    - service/checkpoint
    - service/freedcamp
    - service/leverx
    - service/netsmartz
    - service/puntorojo
    - service/usedgymequipment
