# A nightly build on a work pool. Copy this file to the folder that holds your pages/ and topic.
name: unrender

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $PWD }}"

deployments:
  - name: nightly
    entrypoint: unrender.flows.deployments.build
    work_pool:
      name: unrender
    concurrency_limit: 1
    schedules:
      - cron: "0 3 * * *"
        timezone: UTC
    parameters:
      sources: [pages]
      topic: resume
      out: out
      thresholds:
        support: 0.2
