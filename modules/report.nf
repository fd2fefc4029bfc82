include { option } from '../workflows/support'

process REPORT {
    label 'process_single'

    input:
    path 'code.zip'
    path findings, stageAs: 'input/findings?/*'
    path 'input/tables/*'
    path stresses, stageAs: 'input/stresses?/*'
    path 'input/parameters.json'
    path 'input/versions.yml'

    output:
    path 'report.html', emit: report
    path 'features/*.tsv', emit: matches
    path 'figures', emit: figures, optional: true

    script:
    """
    stressrank-task ${task.cpus} code.zip report ${option('findings', findings)} --tables input/tables ${option('stress', stresses)} \\
        --parameters input/parameters.json --versions input/versions.yml --outdir .
    """

    stub:
    """
    mkdir features
    touch report.html features/id_matches.tsv
    """
}
