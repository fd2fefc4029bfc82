include { option } from '../workflows/support'

process INSPECT_READS {
    tag "${meta.id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(meta), val(mates), path(reads, stageAs: 'reads?/*')
    path words, stageAs: 'strand/*'

    output:
    tuple val(meta), path("${meta.id}.inspection.json"), emit: inspection

    script:
    """
    stressrank-task ${task.cpus} code.zip inspect-reads ${option('fastq', reads)} --mates ${mates} ${option('words', words)} \\
        --output ${meta.id}.inspection.json
    """

    stub:
    """
    echo '{"fault": null, "strandedness": "unstranded"}' > ${meta.id}.inspection.json
    """
}
