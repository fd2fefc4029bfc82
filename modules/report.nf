include { option } from '../workflows/support'

process REPORT {
    label 'process_single'

    input:
    path 'code.zip'
    path findings, stageAs: 'input/findings?/*'
    path 'input/tables/*'
    path stresses, stageAs: 'input/stresses?/*'
    path catalogue, stageAs: 'input/catalogue/*'
    path 'input/parameters.json'
    path 'input/versions.yml'

    output:
    path 'report.html', emit: report
    path 'features/*.tsv', emit: matches
    path 'pipeline_info/verdicts.txt', emit: verdicts, optional: true
    path 'all_stresses.tsv', emit: table, optional: true
    path 'figures', emit: figures, optional: true

    script:
    """
    stressrank-task ${task.cpus} code.zip report ${option('findings', findings)} --tables input/tables ${option('stress', stresses)} \\
        ${option('catalogue', catalogue)} --parameters input/parameters.json --versions input/versions.yml --outdir .
    """

    stub:
    """
    mkdir features
    touch report.html features/id_matches.tsv
    """
}
