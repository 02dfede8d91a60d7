package checks

// These checks look at single values in a configuration or a statement.
var (
	// ObjectName finds a database, table, view or function whose name is empty, or has characters other than ASCII letters, digits and
	// `_`. Glue also accepts `-`.
	ObjectName = binding("object_name")

	// TextLength finds a name, comment, query or other text that is longer than the metastore can store.
	TextLength = binding("text_length")

	// CommentLength finds a column comment of 257 to 4,000 characters. Only some metastores have room for such a comment, and the apply
	// fails if the metastore refuses or shortens it.
	CommentLength = waivable("comment_length")

	// TextCharacter finds a character that the metastore cannot store. No metastore stores NUL, and Glue also refuses most other control
	// characters and, in some fields, line breaks.
	TextCharacter = binding("text_character")

	// MissingValue finds an empty string where a value is needed, a null in a list or a map, or a view without a query.
	MissingValue = binding("missing_value")

	// ArgumentValue finds an argument or an import id in a form that the provider does not accept, such as a setting with a
	// [misspelt key](nested-settings.md).
	ArgumentValue = binding("argument_value")

	// SizeLimit finds more columns, parameters, partitions, function resources or SQL text than the [limits](limits.md) allow.
	SizeLimit = binding("size_limit")

	// LocationForm finds a location that is not the address of a directory, lacks a scheme where one is needed, or holds a placeholder.
	// It also finds credentials in a location, which every reader of the metastore would see.
	LocationForm = binding("location_form")

	// ParameterKey finds a parameter whose key is empty or has a space at one end.
	ParameterKey = binding("parameter_key")

	// ReservedParameter finds a parameter or property that you cannot set, because the metastore or an engine rewrites it, or because it
	// makes the metastore move or delete files.
	ReservedParameter = binding("reserved_parameter")

	// SecretParameter finds a new or changed parameter, comment or query that seems to hold a [secret](secrets.md), which would be
	// written to the plan and the state. A secret that is already stored gives a warning.
	SecretParameter = waivable("secret_parameter")

	// SecretInClearText finds a write-only value that the apply would send to the metastore over an unencrypted connection.
	SecretInClearText = binding("secret_in_clear_text")

	// FunctionResource finds a function's jar, file or archive whose address is malformed, or holds credentials or a placeholder.
	FunctionResource = binding("function_resource")

	// ClassName finds a serde, input format, output format or function class that is not a valid Java class name.
	ClassName = binding("class_name")
)
