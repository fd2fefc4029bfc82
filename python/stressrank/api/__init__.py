"""stressrank from Python, with no Java or Nextflow."""
