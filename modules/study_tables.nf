include { option } from '../workflows/support'

process STUDY_TABLES {
    tag "${stress.id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(stress), path(jobs, stageAs: '_jobs/*')
    path 'study.json'

    output:
    path "${stress.id}/study/*.tsv", arity: '1..*', emit: tables

    script:
    """
    stressrank-task ${task.cpus} code.zip study-tables ${option('job', jobs)} --protocol study.json --outdir ${stress.id}/study
    """
}
