include { option } from '../workflows/support'

process STUDY_TABLES {
    tag "${meta.id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(meta), path(jobs, stageAs: '_jobs/*')
    path 'study.json'

    output:
    tuple val(meta), path("${meta.id}/study/*", arity: '1..*'), emit: results

    script:
    """
    stressrank-task ${task.cpus} code.zip study-tables ${option('job', jobs)} --protocol study.json --outdir ${meta.id}/study
    """

    stub:
    """
    mkdir -p ${meta.id}/study
    touch ${meta.id}/study/comparison.{tsv,parquet}
    """
}
