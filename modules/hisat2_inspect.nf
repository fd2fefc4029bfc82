include { linkedIndex } from '../workflows/support'

process HISAT2_INSPECT {
    label 'process_single'
    ext tool: 'hisat2'

    input:
    path 'index'

    output:
    path 'index.summary', emit: summary

    script:
    """
    ${linkedIndex()}
    hisat2-inspect --summary genome > index.summary
    """

    stub:
    """
    touch index.summary
    """
}
