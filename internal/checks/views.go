package checks

// These checks look at the query and the columns of a [view](views.md).
var (
	// ViewQuery finds text that is not one query in the view's dialect, or a query on which an engine would fail. It also finds a change
	// to a table that would break a declared view, and views that read each other in a circle.
	ViewQuery = waivable("view_query")

	// ViewTableName finds a table name in a query that lacks its database, or in Trino's dialect its catalog. The view would fail, or
	// would read a table in the reader's current database. In Hive's dialect this concerns only a query that the provider cannot parse
	// or did not write.
	ViewTableName = waivable("view_table_name")

	// ViewOutputs finds a declared column that the view's query does not return, or returns in a type that the engine would not convert.
	// Queries of the view would fail.
	ViewOutputs = waivable("view_outputs")

	// ViewDialect finds an argument that does not exist in the view's dialect. It also finds a view that is stored in Trino's form while
	// its configuration names no dialect.
	ViewDialect = binding("view_dialect")

	// ViewOwner finds a view in Hive's form that would have no owner in Glue. Trino cannot read such a view.
	ViewOwner = waivable("view_owner")

	// ViewReaders reports a change of a view's dialect, after which some engines can no longer query the view.
	ViewReaders = advisory("view_readers")

	// ViewUnchecked reports a query that the provider cannot parse, or whose tables it cannot read. The provider stores the declared
	// columns without checking them.
	ViewUnchecked = advisory("view_unchecked")

	// OtherViews finds a change that would break a view which your configuration does not manage, such as
	// [another team's view](teams.md#views-of-other-teams). It also reports when the plan could not read all such views.
	OtherViews = advisory("other_views")

	// QueryUnicode finds a string with decomposed Unicode characters in a stored query. An update would compose the characters, and the
	// string would then match other rows. Such characters outside a string give a warning.
	QueryUnicode = waivable("query_unicode")
)
