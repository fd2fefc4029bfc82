process SRA_DOWNLOAD {
    tag "${meta.id}"
    label 'process_low'
    ext tool: 'sratools'

    input:
    val meta
    val attempts

    output:
    tuple val(meta), path("${meta.id}"), emit: folder

    script:
    """
    trap 'rm -rf archive split' EXIT
    attempt=1
    until prefetch --max-size 500G --output-directory archive ${meta.id} && [[ -d archive/${meta.id} ]]; do
        if (( attempt == ${attempts} )); then
            echo "Neither ENA nor NCBI delivered ${meta.id}. Check the accession and the network, then -resume." >&2
            exit 1
        fi
        sleep \$(( 5 << (attempt++ - 1) ))
    done
    fasterq-dump --split-3 --skip-technical --threads ${task.cpus} --temp split --outdir split archive/${meta.id}

    # Numbered files are mates; beside them, the unnumbered one holds reads that lost their mate.
    shopt -s nullglob
    mates=(split/${meta.id}_*.fastq)
    (( \${#mates[@]} )) || mates=(split/${meta.id}.fastq)
    if (( \${#mates[@]} > 2 )); then
        echo "${meta.id} has more than two reads per fragment, so it is not bulk RNA-seq." >&2
        exit 1
    fi
    mkdir split/zipped
    for i in "\${!mates[@]}"; do
        pigz -1 -p ${task.cpus} -c "\${mates[i]}" > split/zipped/${meta.id}_\$(( i + 1 )).fastq.gz
    done

    echo "sra-tools: '\$(fasterq-dump --version | grep -Eo '[0-9]+(\\.[0-9]+)+' | sed -n 1p)'" > split/zipped/versions.yml
    mv split/zipped ${meta.id}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/${meta.id}_{1,2}.fastq.gz
    """
}
