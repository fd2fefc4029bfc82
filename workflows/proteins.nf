// Homology, the search in other species, and embeddings, in shards.

include { code; stash } from './caching'
include { forSources; options } from './support'
include { HOMOLOGY } from '../modules/homology'
include { SEARCH } from '../modules/search'
include { FETCH_ESM } from '../modules/fetch_esm'
include { EMBED } from '../modules/embed'

workflow PROTEINS {
    take:
    run
    given

    main:
    withReferences = run.filter { r -> r.references }
    references = withReferences.map { r -> r.references }
    HOMOLOGY(code('homology'), withReferences.flatMap { r -> shards(r.proteins, 8000000) }, references, withReferences.map { r -> options(r.plan.protocol.proteins) })
    SEARCH(code('search'), run.filter { r -> r.species_proteins }.flatMap { r -> [shards(r.proteins, 8000000), r.species_proteins].combinations() })

    embedding = run.filter { r -> given.embeddings || r.plan.model_esm }
    if (given.model) {
        model = embedding.map { r -> given.model[0].resolve(r.plan.model_esm) }
    }
    else if (given.embeddings && file(given.embeddings, glob: false).isDirectory()) {
        model = embedding.map { _run -> file(given.embeddings, glob: false) }
    }
    else {
        model = FETCH_ESM(code('fetch-esm'), embedding.map { _run -> given.embeddings }).model
    }
    EMBED(code('embed'), embedding.flatMap { r -> shards(r.proteins, 800000) }, model)

    for_sources = forSources('sequences', run.map { r -> r.proteins }).mix(
        forSources('references', references),
        forSources('hits', HOMOLOGY.out.hits),
        forSources('species_hits', SEARCH.out.hits),
        forSources('embedded', EMBED.out.vectors),
    )
    esm = model.toList()
    versions = EMBED.out.versions

    emit:
    for_sources
    esm
    versions
}

// Of about so many residues each. The check writes each protein on two lines.
def shards(proteins, residues) {
    def lines = proteins.readLines()
    def count = 1 + proteins.size().intdiv(residues)
    def size = 1 + lines.size().intdiv(2 * count) as int
    return lines.collate(2 * size).collect { own -> stash('proteins.faa', (own.join('\n') + '\n').bytes) }
}
