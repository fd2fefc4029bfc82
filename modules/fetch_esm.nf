include { option } from '../workflows/support'

process FETCH_ESM {
    label 'process_single'
    ext tool: 'deep'

    input:
    path 'code.zip'
    val name

    output:
    path 'model', emit: model

    script:
    """
    stressrank-task ${task.cpus} code.zip fetch-esm ${option('name', name)} --outdir model
    """

    stub:
    """
    mkdir model
    """
}
