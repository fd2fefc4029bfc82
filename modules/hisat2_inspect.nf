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
    # The wrapper that would choose between these two fails from Python 3.12 on.
    if [[ -e genome.1.ht2l ]]; then inspect=hisat2-inspect-l; else inspect=hisat2-inspect-s; fi
    \$inspect --summary genome > index.summary
    """

    stub:
    """
    touch index.summary
    """
}
