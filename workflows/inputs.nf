// Checks the inputs, and emits one map: the parameters, the plan, and the check's files by content.

include { bulleted; byContent; code; namedFiles; options; readJson } from './support'
include { SIMULATE } from '../modules/simulate'
include { CHECK_INPUTS } from '../modules/check_inputs'

workflow INPUTS {
    take:
    given

    main:
    protocol = protocolFile(given.protocol)
    parameters = channel.value(given)
    if (given.demo) {
        log.info('This demo runs on a simulated study: its genes are not real.')
        SIMULATE(code('simulate'))
        parameters = SIMULATE.out.study.map { study -> given + demoFiles(study).findAll { name, _paths -> !given[name] } }
    }

    CHECK_INPUTS(
        code('check'),
        parameters.map { p ->
            def named = p.subMap(['labels', 'input', 'counts', 'de_table', 'fasta', 'gff', 'chromosome_aliases', 'features', 'ppi', 'ppi_aliases', 'terms', 'proteins', 'families', 'id_map'])
            def settings = p.subMap(['stress', 'background', 'control', 'covariates', 'drop_features'])
            namedFiles(named + [protocol: [protocol]]) + [options(settings + [has_hisat2_index: p.hisat2_index as boolean])]
        },
    )

    emit:
    run = parameters
        .map { p -> [p] }
        .combine(CHECK_INPUTS.out.checked)
        .map { p, checked -> describeRun(p, checked) }
        .map { r -> r.problems ? error(bulleted('Nothing was run. Put these right and start again:', r.problems)) : r }
        .first()
}

def protocolFile(name) {
    def ours = workflow.projectDir.resolve("assets/protocols/${name}.yaml")
    def path = ours.exists() ? ours : file(name, glob: false)
    if (!path.exists()) {
        def names = files("${workflow.projectDir}/assets/protocols/*.yaml").collect { known -> known.baseName }
        error("--protocol is ${names.sort().join(', ')} or a YAML file. There is no ${path}.")
    }
    return path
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
    def problems = readJson(checked.resolve('problems.json')) + missing + (parameters.embeddings && !parameters.proteins ? ['--embeddings needs --proteins.'] : [])

    def written = ['genes.txt', 'gene_ids.txt', 'labels.json', 'families.tsv', 'proteins.faa', 'references.faa', 'samples.tsv', 'read_samples.json', 'learning.json', 'findings.json', 'versions.yml']
        .collect { name -> checked.resolve(name) }
        .findAll { path -> path.exists() }
    return [given: parameters, problems: problems, plan: plan + [runs: runs]] + written.collectEntries { path -> [path.baseName, byContent(path)] }
}

def besideSheet(sheet, path) {
    return path.contains('://') ? file(path, glob: false) : sheet.resolveSibling(path).normalize()
}
