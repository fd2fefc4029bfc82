// Help and validation from nextflow_schema.json. The nf-schema plugin would rule out offline sites.

include { bulleted; parameterSchemas; strict } from './support'

def helpText() {
    return workflow.projectDir.resolve('assets/help.txt').getText('UTF-8')
}

// Every parameter in its declared type, with file parameters as lists of files. Stops on all faults at once.
def checkedParameters(given, bareWords) {
    // Nextflow puts a `true` after -stub-run, and then leaves it unread.
    def strayWords = workflow.stubRun ? bareWords - ['true'] : bareWords
    def schemas = parameterSchemas()
    def words = workflow.commandLine.tokenize().collect { word -> word.takeWhile { letter -> letter != '=' } }
    // A site's configuration sets parameters of its own, so only the user's are faults.
    def usersOwn = words.findAll { word -> word.startsWith('--') }.collect { word -> word.drop(2) } + namesInParamsFile()
    def unknown = given.keySet().findAll { name -> !schemas.containsKey(name) }
    def problems = unknown
        .findAll { name -> name in usersOwn }
        .collect { name -> "--${name} is not a parameter. Did you mean --${closest(name.toLowerCase(), schemas.keySet())}?" }
    unknown.findAll { name -> !problems && editDistance(name, closest(name, schemas.keySet())) <= 2 }.each { name ->
        log.warn("The configuration sets params.${name}, which stressrank does not use. Did you mean ${closest(name, schemas.keySet())}?")
    }
    if (strayWords) {
        problems << "'${strayWords.join(' ')}' belongs to no parameter. Separate several values with commas, and quote patterns and names with spaces."
    }
    problems += schemas.keySet()
        .findAll { name -> words.count('--' + name) > 1 }
        .collect { name -> "--${name} is given twice. Give it once, with commas between several values." }
    problems += schemas.collectMany { name, schema -> faults(name, given[name], schema) }
    if (given.fetch_only.toString() == 'true' && !given.preset && !given.reference) {
        problems << '--fetch_only needs a preset, such as -profile rice, or --reference.'
    }
    problems += missingImage(given)
    if (problems) {
        error(bulleted('Check the parameters (--help lists them):', problems))
    }
    return strict(schemas.collectEntries { name, schema -> [name, typed(given[name], schema)] })
}

def namesInParamsFile() {
    def named = workflow.commandLine =~ /-params-file[ =]'?(.+?\.(json|ya?ml))/
    def path = named.find() ? file(named.group(1), glob: false) : null
    def listed = path?.exists() ? new org.yaml.snakeyaml.Yaml().load(path.getText('UTF-8')) : null
    return listed instanceof Map ? listed.keySet().toList() : []
}

// Our Python image is in no registry unless the user has put it there, so a pull could only fail.
def missingImage(given) {
    def engine = workflow.containerEngine
    def settings = nextflow.Global.session.config.process
    if (given.python_image || settings.container instanceof CharSequence || !(engine in ['docker', 'podman', 'singularity', 'apptainer'])) {
        return []
    }
    def tag = settings.ext.images.python.tag
    def isThere = engine in ['docker', 'podman']
        ? ['sh', '-c', "${engine} image inspect localhost/stressrank/python:${tag} >/dev/null 2>&1"].execute().waitFor() == 0
        : file("${settings.ext.image_dir}/stressrank-python-${tag}.sif", glob: false).exists()
    return isThere ? [] : ["${engine} has no stressrank image. Start with ./run, which builds it; or run `containers/build --engine ${engine}`; or give --python_image."]
}

def faults(name, value, schema) {
    if (value == null) {
        return []
    }
    def text = value.toString()
    if (schema.type == 'boolean') {
        return text in ['true', 'false'] ? [] : ["--${name} takes true or false, not '${text}'."]
    }
    if (text in ['true', '']) {
        return ["--${name} needs a value."]
    }
    if (schema.type in ['integer', 'number']) {
        def isNumber = schema.type == 'integer' ? text.isInteger() : text.isDouble()
        if (isNumber && (schema.minimum == null || text.toDouble() >= schema.minimum)) {
            return []
        }
        def wanted = schema.type == 'integer' ? 'a whole number' : 'a number'
        def least = schema.minimum == null ? '' : " of at least ${schema.minimum}"
        return ["--${name} takes ${wanted}${least}, not '${text}'."]
    }
    if (schema['enum'] && !(text in schema['enum'])) {
        return ["--${name} is one of ${schema['enum'].join(', ')}, not '${text}'."]
    }
    if (!schema.exists) {
        return []
    }
    return paths(value, schema).collectMany { path ->
        if (!path.exists()) {
            return ["--${name}: there is no ${path.toUriString()}."]
        }
        if (path.toString() =~ /[$`]/) {
            return ["--${name}: a path cannot hold a dollar sign or a backtick. Rename ${path}."]
        }
        path.isDirectory() && schema.format != 'path' ? ["--${name}: ${path} is a folder, not a file."] : []
    }
}

def typed(value, schema) {
    if (schema.exists) {
        return value == null ? [] : paths(value, schema)
    }
    if (value == null) {
        return null
    }
    def text = value instanceof List ? value.join(',') : value.toString()
    return schema.type == 'boolean' ? text.toBoolean() : schema.type == 'integer' ? text.toInteger() : text
}

def paths(value, schema) {
    def whole = file(value.toString(), glob: false)
    if (schema.format != 'file-path-pattern' || whole.exists()) {
        return [whole]
    }
    def patterns = value instanceof List ? value : value.toString().split(/,(?![^{]*})/).toList()
    return patterns.collectMany { pattern ->
        def literal = file(pattern.trim(), glob: false)
        literal.exists() ? [literal] : files(pattern.trim()).toSorted() ?: [literal]
    }
}

def closest(word, candidates) {
    def related = candidates.findAll { candidate -> candidate.contains(word) || word.contains(candidate) }
    return (related ?: candidates).min { candidate -> editDistance(word, candidate) }
}

def editDistance(from, to) {
    def lastRow = from.toList().inject((0..to.size()).toList()) { above, letter ->
        (1..to.size()).inject([above[0] + 1]) { row, j ->
            row + [[above[j] + 1, row[j - 1] + 1, above[j - 1] + (letter == to[j - 1] ? 0 : 1)].min()]
        }
    }
    return lastRow.last()
}
