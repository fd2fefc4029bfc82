// Help and validation from nextflow_schema.json. The nf-schema plugin would rule out offline sites.

include { bulleted; parameterGroups; parameterSchemas; strict } from './support'

def helpText() {
    def sections = parameterGroups().collect { group ->
        def lines = group['properties'].collect { name, schema ->
            def choices = schema['enum'] ? " One of: ${schema['enum'].join(', ')}." : ''
            def fallback = schema['default'] ? " Default: ${schema['default']}." : ''
            "  --${name.padRight(20)} ${schema.description}${choices}${fallback}"
        }
        "${group.title}\n${lines.join('\n')}"
    }
    return "${workflow.manifest.description}\n\n${sections.join('\n\n')}\n"
}

// Every parameter in its declared type, with file parameters as lists of files. Stops on all faults at once.
def checkedParameters(given, bareWords) {
    // Nextflow puts a `true` after -stub-run, and then leaves it unread.
    def strayWords = workflow.stubRun ? bareWords - ['true'] : bareWords
    def schemas = parameterSchemas()
    // Nextflow adds a camel-case twin of each name that has a hyphen.
    def twins = given.keySet().findAll { name -> name.contains('-') }.collect { name -> name.replace('-', '').toLowerCase() }
    def problems = given.keySet()
        .findAll { name -> !schemas.containsKey(name) && !(name.toLowerCase() in twins) }
        .collect { name -> "--${name} is not a parameter. Did you mean --${closest(name.toLowerCase(), schemas.keySet())}?" }
    if (strayWords) {
        problems << "'${strayWords.join(' ')}' belongs to no parameter. Separate several values with commas, and quote patterns and names with spaces."
    }
    def words = workflow.commandLine.tokenize().collect { word -> word.takeWhile { letter -> letter != '=' } }
    problems += schemas.keySet()
        .findAll { name -> words.count('--' + name) > 1 }
        .collect { name -> "--${name} is given twice. Give it once, with commas between several values." }
    problems += schemas.collectMany { name, schema -> faults(name, given[name], schema) }
    if (given.fetch_only.toString() == 'true' && !given.preset && !given.reference) {
        problems << '--fetch_only needs a preset, such as -profile rice, or --reference.'
    }
    if (problems) {
        error(bulleted('Check the parameters (--help lists them):', problems))
    }
    return strict(schemas.collectEntries { name, schema -> [name, typed(given[name], schema)] })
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
            return ["--${name}: there is no ${path}."]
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
