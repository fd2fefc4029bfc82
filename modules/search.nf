include { option } from '../workflows/support'

process SEARCH {
    tag "${reference.baseName}"
    label 'process_medium'

    input:
    path 'code.zip'
    tuple path('proteins.faa'), path(reference, stageAs: 'species/*')

    output:
    path 'hits.parquet', emit: hits

    script:
    """
    stressrank-task ${task.cpus} code.zip search --proteins proteins.faa ${option('reference', reference)} --output hits.parquet
    """

    stub:
    """
    touch hits.parquet
    """
}
