// Folds, made once, then a ranking per stress.

include { code; options } from './support'
include { FOLDS } from '../modules/folds'
include { RANK } from '../modules/rank'

workflow LEARNING {
    take:
    run
    layers
    families
    given

    main:
    labels = run.map { r -> r.labels }
    protocol = run.map { r -> r.learning }
    FOLDS(code('folds'), labels, families, protocol, given.seed)
    RANK(code('rank'), run.flatMap { r -> r.plan.stresses }, labels, layers, FOLDS.out.folds, protocol, options(given.subMap(['seed', 'background'])))

    emit:
    results = RANK.out.results
}
