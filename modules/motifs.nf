include { option } from '../workflows/support'

process MOTIFS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'input/references.faa'
    path 'input/labels.json'
    path families, stageAs: 'input/families.parquet'
    path 'input/layer'

    output:
    path '*.parquet', emit: tables
    path '*.{tsv,meme}', emit: published

    script:
    """
    stressrank-task ${task.cpus} code.zip motifs --proteins input/references.faa --labels input/labels.json \\
        ${option('families', families)} --layer input/layer --outdir .
    """

    stub:
    """
    touch motifs.{tsv,parquet,meme}
    """
}
