include { fileOptions } from '../workflows/support'

process LAYER {
    tag "${meta.id}"
    label 'process_single'

    input:
    path 'code.zip'
    path 'genes.txt'
    tuple val(meta), val(names), path(inputs, stageAs: 'input?/*'), val(settings)

    output:
    tuple val(meta), path("${meta.id}"), emit: layer

    script:
    """
    stressrank-task ${task.cpus} code.zip layer ${meta.id} --genes genes.txt ${fileOptions(names, inputs)} ${settings} --outdir ${meta.id}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/findings.json
    """
}
