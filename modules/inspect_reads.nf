include { option } from '../workflows/support'

process INSPECT_READS {
    tag "${id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(id), val(mates), path(reads, stageAs: 'reads?/*')

    output:
    tuple val(id), path("${id}.inspection.json"), emit: inspection

    script:
    """
    stressrank-task ${task.cpus} code.zip inspect-reads ${option('fastq', reads)} --mates ${mates} --output ${id}.inspection.json
    """
}
