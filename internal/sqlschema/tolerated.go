package sqlschema

// tolerated are the findings that Apache's own scripts leave behind, depending on the releases that
// a database has passed through. A database that has them is sound, so they are never reported.
//
// Some differences need no entry because they are never compared: the order of columns, the names
// of keys, character sets and collations, and a column that is wider than the model's.
var tolerated = map[Engine]map[string]bool{
	Postgres: {
		"column_default:DBS.CTLG_NAME":                          true,
		"column_default:TBLS.IS_REWRITE_ENABLED":                true,
		"column_nullability:COMPLETED_TXN_COMPONENTS.CTC_TXNID": true,
		"column_nullability:DBS.CTLG_NAME":                      true,
		"column_nullability:PART_COL_STATS.CAT_NAME":            true,
		"column_nullability:PART_COL_STATS.ENGINE":              true,
		"column_nullability:TAB_COL_STATS.CAT_NAME":             true,
		"column_nullability:TAB_COL_STATS.ENGINE":               true,
		"column_nullability:TXN_COMPONENTS.TC_OPERATION_TYPE":   true,
		"column_nullability:TXN_COMPONENTS.TC_TXNID":            true,
	},
	MySQL: {
		"column_default:DBS.CTLG_NAME":                          true,
		"column_default:TBLS.IS_REWRITE_ENABLED":                true,
		"column_nullability:COMPLETED_TXN_COMPONENTS.CTC_TXNID": true,
		"column_nullability:PART_COL_STATS.ENGINE":              true,
		"column_nullability:TAB_COL_STATS.ENGINE":               true,
		"column_nullability:TXN_COMPONENTS.TC_OPERATION_TYPE":   true,
		"column_nullability:TXN_COMPONENTS.TC_TXNID":            true,
		"column_nullability:TXN_LOCK_TBL.TXN_LOCK":              true,
	},
}

// isTolerated also allows for the one difference that lasts only until 3.1.0, which makes it the rule.
func isTolerated(engine Engine, d difference) bool {
	if engine == MySQL && d.name() == "column_nullability:TXN_COMPONENTS.TC_TABLE" {
		return d.column.NotNull
	}
	return tolerated[engine][d.name()]
}
