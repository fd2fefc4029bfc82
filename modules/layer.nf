include { fileOptions } from '../workflows/support'

process LAYER {
    label 'process_single'

    input:
    path 'code.zip'
    val command
    path 'genes.txt'
    tuple val(names), path(inputs, stageAs: 'input?/*'), val(settings)

    output:
    path "${command}", emit: layer

    script:
    """
    stressrank-task ${task.cpus} code.zip ${command} --genes genes.txt ${fileOptions(names, inputs)} ${settings} --outdir ${command}
    """
}
