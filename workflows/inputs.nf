// Checks the inputs, and emits one map: the parameters, the plan, and the check's files by content.

include { bulleted; byContent; code; namedFiles; options; ownOrGiven; readJson; stash } from './support'
include { SIMULATE } from '../modules/simulate'
include { CHECK_INPUTS } from '../modules/check_inputs'

workflow INPUTS {
    take:
    filled
    given

    main:
    protocol = ownOrGiven('protocol', given.protocol)
    regions = given.regions ? [regionsFile(given.regions)] : []
    if (regions && !regions[0].isFile()) {
        error("--regions takes a file, or intervals such as chr1:1000-2000. There is no ${regions[0]}.")
    }
    parameters = filled.map { p -> p + [regions: regions] }
    if (given.demo) {
        log.info('This demo runs on a simulated study: its genes are not real.')
        SIMULATE(code('simulate'))
        parameters = SIMULATE.out.study.map { study -> given + [regions: regions] + demoFiles(study).findAll { name, _paths -> !given[name] && (name != 'labels' || !given.model) } }
    }

    CHECK_INPUTS(
        code('check'),
        parameters.map { p ->
            def named = p.subMap(['labels', 'input', 'counts', 'de_table', 'fasta', 'gff', 'chromosome_aliases', 'features', 'ppi', 'ppi_aliases', 'terms', 'proteins', 'families', 'id_map', 'go_annotations', 'go_obo', 'regions', 'model'])
            def settings = p.subMap(['stress', 'background', 'control', 'covariates', 'trust_samples', 'drop_features'])
            // salmon and kallisto give every sample's file one name, so its folder must say which it is.
            settings.counts_folder = p.counts.collect { path -> path.toAbsolutePath().parent.name }
            namedFiles(named + [protocol: [protocol]]) + [options(settings + [has_hisat2_index: p.hisat2_index as boolean, has_embeddings: p.embeddings as boolean])]
        },
    )

    run = parameters
        .map { p -> [p] }
        .combine(CHECK_INPUTS.out.checked)
        .map { p, checked -> describeRun(p, checked) }
        .map { r -> r.problems ? error(bulleted('Nothing was run. Put these right and start again:', r.problems)) : r }
        .first()

    emit:
    run
}

// A file, or intervals typed in its place.
def regionsFile(regions) {
    return regions ==~ /[^\/]+:\s*[\d,]+\s*(-|\.\.)\s*[\d,]+/ ? stash('regions.txt', "${regions}\n".getBytes('UTF-8')) : file(regions, glob: false)
}

def demoFiles(study) {
    def names = [
        labels: ['labels.tsv'],
        input: ['samples.csv'],
        fasta: ['genome.fa'],
        gff: ['genes.gff3'],
        features: ['features.tsv', 'eqtl.txt'],
        ppi: ['string_links.txt'],
        ppi_aliases: ['string_aliases.txt'],
        terms: ['terms.tsv'],
        proteins: ['proteins.faa'],
        go_annotations: ['go_annotations.tsv'],
        go_obo: ['go.obo'],
        regions: ['qtl.bed'],
    ]
    return names.collectEntries { name, paths -> [name, paths.collect { path -> study.resolve(path) }] }
}

def describeRun(parameters, checked) {
    def plan = readJson(checked.resolve('plan.json'))
    // The reads are looked for here, since staging them all for the check could mean copying terabytes.
    def runs = plan.runs.collect { run ->
        run + [reads: [run.fastq_1, run.fastq_2].findAll().collect { path -> besideSheet(parameters.input[0], path) }]
    }
    def missing = runs.collectMany { run ->
        run.reads.findAll { path -> !path.exists() }.collect { path -> "${parameters.input[0].name}, line ${run.line}: there is no ${path.toUriString()}." }
    }
    def problems = readJson(checked.resolve('problems.json')) + missing + esmFaults(parameters.embeddings)
    if (!problems) {
        plan.readings.each { reading -> log.info(reading) }
        readJson(checked.resolve('findings.json')).notes.each { note -> log.info("Note: ${note}") }
    }
    if (plan.fits && !problems) {
        log.info("Up to ${String.format(java.util.Locale.US, '%,d', plan.fits)} model fits lie ahead.")
    }

    def written = ['genes.txt', 'gene_ids.txt', 'counts.tsv', 'labels.json', 'families.tsv', 'proteins.faa', 'references.faa', 'samples.tsv', 'read_samples.json', 'regions.tsv', 'learning.json', 'study.json', 'evidence.json', 'findings.json', 'versions.yml']
        .collect { name -> checked.resolve(name) }
        .findAll { path -> path.exists() }
    def clustered = files("${checked}/to_cluster/*.faa").collect { path -> byContent(path) }
    return [given: parameters, problems: problems, to_cluster: clustered, plan: plan + [runs: runs]] + written.collectEntries { path -> [path.baseName, byContent(path)] }
}

def esmFaults(embeddings) {
    def folder = embeddings ? file(embeddings, glob: false) : null
    return folder?.isDirectory() && !folder.resolve('model.safetensors').exists() ? ["--embeddings: ${folder} has no model.safetensors."] : []
}

def besideSheet(sheet, path) {
    return path.contains('://') ? file(path, glob: false) : sheet.resolveSibling(path).normalize()
}
