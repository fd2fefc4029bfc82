process EMBED {
    label 'process_medium'
    ext tool: 'deep'

    input:
    path 'code.zip'
    path 'proteins.faa'
    path 'model'

    output:
    path 'embeddings.npz', emit: vectors
    path 'versions.yml', emit: versions

    script:
    """
    stressrank-task ${task.cpus} code.zip embed --proteins proteins.faa --model model --outdir .
    """

    stub:
    """
    touch embeddings.npz versions.yml
    """
}
