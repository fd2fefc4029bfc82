"""Setting up what the pipeline needs, and starting Nextflow."""
