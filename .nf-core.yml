repository_type: pipeline
nf_core_version: 4.2.1
template:
  org: stressrank
  name: stressrank
  is_nfcore: false
lint:
  # These compare the repository with nf-core's template, which needs Nextflow 25.10 and plugins.
  files_exist: false
  files_unchanged: false
  nf_test_content: false
  # The modules are our own, since nf-core's use topic channels, which Nextflow 24.10 lacks.
  nfcore_components: false
  modules_json: false
  # These are for the workflows of the nf-core organisation; the last needs the network.
  actions_nf_test: false
  actions_awstest: false
  actions_awsfulltest: false
  actions_schema_validation: false
  nextflow_config:
    # The project has no public address yet.
    - manifest.homePage
    # nf-core's site configs are fetched at every launch, which rules out offline clusters. Use -c.
    - custom_config
  # The report's own templates and Python's f-strings look like unfilled parts of nf-core's template.
  template_strings: false
  # It asks for nf-core's own comment and links in the MultiQC report.
  multiqc_config: false
