include { option } from '../workflows/support'

// Its stub is the real step, since the input check reads its files.
process FETCH_PRESET {
    tag "${meta.parameter}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(meta), path(preset, stageAs: 'input/*')
    val attempts

    output:
    tuple val(meta), path("${meta.id}"), emit: folder

    script:
    """
    stressrank-task ${task.cpus} code.zip fetch-preset ${option('preset', preset)} ${option('parameter', meta.parameter)} \\
        ${option('left_out', meta.left_out)} --attempts ${attempts} --outdir partial
    mv partial ${meta.id}
    """

    stub:
    """
    stressrank-task ${task.cpus} code.zip fetch-preset ${option('preset', preset)} ${option('parameter', meta.parameter)} \\
        ${option('left_out', meta.left_out)} --attempts ${attempts} --outdir partial
    mv partial ${meta.id}
    """
}
