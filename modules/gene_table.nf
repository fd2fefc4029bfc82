include { option } from '../workflows/support'

process GENE_TABLE {
    label 'process_single'

    input:
    path 'code.zip'
    path 'names.parquet'
    path layers, stageAs: 'layers/*'
    path tables, stageAs: 'tables/*'

    output:
    path 'features/columns.parquet', emit: columns
    path '{features,expression}/*.tsv', emit: published

    script:
    """
    stressrank-task ${task.cpus} code.zip gene-table --names names.parquet ${option('layer', layers)} ${option('table', tables)} --outdir .
    """

    stub:
    """
    mkdir features
    touch features/gene_table.tsv features/columns.{tsv,parquet}
    """
}
