process ENA_DOWNLOAD {
    tag "${accession}"
    label 'process_single'

    input:
    val accession
    path 'code.zip'
    val settings

    output:
    tuple val(accession), path('*.fastq.gz'), emit: reads, optional: true

    script:
    """
    stressrank-task ${task.cpus} code.zip download ${accession} ${settings} --outdir .
    """
}
