process MOTIFS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'input/references.faa'
    path 'input/labels.json'
    path 'input/families.tsv'

    output:
    path '*.tsv', emit: tables
    path '*.meme', emit: meme

    script:
    """
    stressrank-task ${task.cpus} code.zip motifs --proteins input/references.faa --labels input/labels.json \\
        --families input/families.tsv --outdir .
    """
}
