process DIFFERENTIAL_EXPRESSION {
    label 'process_medium'

    input:
    path 'code.zip'
    path 'input/samples.json'
    path 'input/counts.parquet'
    val model_study

    output:
    path 'de_*.parquet', emit: responses
    path 'interaction*.parquet', emit: interactions, optional: true
    path '*.tsv', emit: published
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip de --samples input/samples.json --counts input/counts.parquet \\
        --model_study ${model_study} --outdir .
    """

    stub:
    """
    touch {de_all,interaction}.{tsv,parquet} findings.json
    """
}
