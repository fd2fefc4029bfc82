include { option } from '../workflows/support'

process RANK {
    tag "${job.id}"
    label 'process_medium'
    ext tool: { job.deep ? 'deep' : 'python' }

    input:
    path 'code.zip'
    val job
    path 'labels.json'
    path layers, stageAs: '_layers/*'
    path clusters, stageAs: '_clusters/*'
    path 'folds.tsv'
    path 'learning.json'
    val seed

    output:
    path "${job.id}/*", emit: results
    path "_scorers/${job.id}", emit: scorers

    script:
    """
    stressrank-task ${task.cpus} code.zip rank ${option('stress', job.name)} --labels labels.json ${option('layer', layers)} \\
        ${option('clusters', clusters)} --folds folds.tsv --protocol learning.json --seed ${seed} --outdir .
    """
}
