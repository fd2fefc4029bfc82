include { fileOptions } from '../workflows/support'

process PREPARE_REFERENCE {
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(names), path(inputs, stageAs: 'input?/*'), val(settings)

    output:
    path 'exons.saf', emit: exons
    path 'splice_sites.txt', emit: splice_sites
    path 'max_intron.txt', emit: max_intron
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip reference ${fileOptions(names, inputs)} ${settings} --outdir .
    """

    stub:
    """
    touch exons.saf splice_sites.txt findings.json
    echo 5000 > max_intron.txt
    """
}
