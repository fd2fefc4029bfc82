process ENA_DOWNLOAD {
    tag "${meta.id}"
    label 'process_single'

    input:
    val meta
    path 'code.zip'
    val settings

    output:
    tuple val(meta), path("${meta.id}"), emit: folder

    script:
    """
    stressrank-task ${task.cpus} code.zip download ${meta.id} ${settings} --outdir ${meta.id}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/${meta.id}_{1,2}.fastq.gz
    """
}
