process SRA_DOWNLOAD {
    tag "${accession}"
    label 'process_low'
    ext tool: 'sratools'

    input:
    val accession
    val attempts

    output:
    tuple val(accession), path('reads/*.fastq.gz'), emit: reads
    path 'versions.yml', emit: versions

    script:
    """
    trap 'rm -rf archive split' EXIT
    attempt=1
    until prefetch --max-size 500G --output-directory archive ${accession} && [[ -d archive/${accession} ]]; do
        if (( attempt == ${attempts} )); then
            echo "Neither ENA nor NCBI delivered ${accession}. Check the accession and the network, then -resume." >&2
            exit 1
        fi
        sleep \$(( 5 << (attempt++ - 1) ))
    done
    fasterq-dump --split-3 --skip-technical --threads ${task.cpus} --temp split --outdir split archive/${accession}

    # Numbered files are mates; beside them, the unnumbered one holds reads that lost their mate.
    shopt -s nullglob
    mates=(split/${accession}_*.fastq)
    (( \${#mates[@]} )) || mates=(split/${accession}.fastq)
    if (( \${#mates[@]} > 2 )); then
        echo "${accession} has more than two reads per fragment, so it is not bulk RNA-seq." >&2
        exit 1
    fi
    mkdir split/zipped
    for i in "\${!mates[@]}"; do
        pigz -1 -p ${task.cpus} -c "\${mates[i]}" > split/zipped/${accession}_\$(( i + 1 )).fastq.gz
    done
    mv split/zipped reads

    echo "sra-tools: '\$(fasterq-dump --version | grep -Eo '[0-9]+(\\.[0-9]+)+' | sed -n 1p)'" > versions.yml
    """
}
