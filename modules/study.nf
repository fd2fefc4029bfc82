include { option } from '../workflows/support'

process STUDY {
    tag "${meta.id}, ${job.id}"
    label 'process_medium'
    ext tool: { job.deep ? 'deep' : 'python' }

    input:
    path 'code.zip'
    tuple val(meta), val(job)
    path 'labels.json'
    path layers, stageAs: '_layers/*'
    path clusters, stageAs: '_clusters/*'
    path 'study.json'
    val seed

    output:
    tuple val(meta), path("${job.id}"), emit: tables

    script:
    """
    stressrank-task ${task.cpus} code.zip study ${option('stress', meta.name)} ${option('job', job.name)} --labels labels.json \\
        ${option('layer', layers)} ${option('clusters', clusters)} --protocol study.json --seed ${seed} --outdir ${job.id}
    """

    stub:
    """
    mkdir ${job.id}
    """
}
