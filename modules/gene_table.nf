include { option } from '../workflows/support'

process GENE_TABLE {
    label 'process_single'

    input:
    path 'code.zip'
    path 'gene_ids.txt'
    path layers, stageAs: 'layers/*'

    output:
    path 'columns.parquet', emit: columns
    path '*.tsv', emit: published

    script:
    """
    stressrank-task ${task.cpus} code.zip gene-table --gene_ids gene_ids.txt ${option('layer', layers)} --outdir .
    """

    stub:
    """
    touch gene_table.tsv columns.{tsv,parquet}
    """
}
