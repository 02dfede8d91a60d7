package ddl

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAlter(t *testing.T) {
	const create = "CREATE TABLE t (a int COMMENT 'c', b int) PARTITIONED BY (p string)"
	const a, keys = "a int COMMENT 'c'", " PARTITIONED BY (p string)"
	const plain, add = "t (" + a + ", b int)" + keys, "; ALTER TABLE t ADD IF NOT EXISTS "
	for changes, want := range map[string]string{
		"RENAME TO d.u":                            "d.u (" + a + ", b int)" + keys,
		"ADD COLUMNS (C int, d date) CASCADE":      "t (" + a + ", b int, c int, d date)" + keys,
		"ADD COLUMN c int FIRST, d int AFTER a":    "t (c int, " + a + ", d int, b int)" + keys,
		"ADD COLUMN IF NOT EXISTS b date":          plain,
		"REPLACE COLUMNS (z int)":                  "t (z int)" + keys,
		"CHANGE a z bigint AFTER b":                "t (b int, z bigint COMMENT 'c')" + keys,
		"CHANGE COLUMN b comment string FIRST":     "t (comment string, " + a + ")" + keys,
		"CHANGE b ~type~ string":                   "t (" + a + ", type string)" + keys,
		"ALTER COLUMN b TYPE bigint|ALTER b FIRST": "t (b bigint, " + a + ")" + keys,
		"CHANGE a COMMENT ''|RENAME COLUMN b TO z": "t (a int, z int)" + keys,
		"DROP COLUMN a|DROP COLUMNS IF EXISTS (z)": "t (b int)" + keys,
		"PARTITION COLUMN (p date)":                "t (" + a + ", b int) PARTITIONED BY (p date)",
		"ALTER b SET NOT NULL|ALTER b SET DEFAULT 1|ALTER b SET DEFAULT 2|CHANGE b z int":  "t (" + a + ", z int NOT NULL DEFAULT 2)" + keys,
		"ALTER b SET NOT NULL|ALTER b DROP NOT NULL":                                       plain,
		"ADD CONSTRAINT k PRIMARY KEY (a)|DROP CONSTRAINT k":                               plain,
		"SET TBLPROPERTIES (comment='d', k=1, j=2, EXTERNAL=true)|UNSET TBLPROPERTIES (j)": "t (" + a + ", b int) COMMENT 'd'" + keys + " TBLPROPERTIES ('k' = '1')",
		"SET FILEFORMAT PARQUET|SET LOCATION '/u/'":                                        plain + " STORED AS PARQUET LOCATION '/u'",
		"SET SERDEPROPERTIES (k=1)|UNSET SERDEPROPERTIES (k)":                              plain,
		"CLUSTERED BY (b) SORTED BY (b) INTO 2 BUCKETS|NOT SORTED|CHANGE b z int":          "t (" + a + ", z int)" + keys + " CLUSTERED BY (z) INTO 2 BUCKETS",
		"SKEWED BY (b) ON (1)|NOT SKEWED":                                                  plain,
		"ADD PARTITION (p=2) LOCATION '/2/' PARTITION (P='a/b')":                           plain + add + "PARTITION (p = '2') LOCATION '/2' PARTITION (p = 'a/b')",
		"ADD PARTITION (p=1), PARTITION (p=2)|DROP PARTITION (p=1)|PARTITION (p=2) RENAME TO PARTITION (p=3)|PARTITION (p=3) SET LOCATION '/3'": plain +
			add + "PARTITION (p = '3') LOCATION '/3'",
	} {
		assertDeclares(t, want, create, "ALTER TABLE t "+strings.ReplaceAll(changes, "|", ";\nalter table default.T "))
	}
	assertDeclares(t, "t (a int, b int COMMENT 'x') COMMENT 'y'"+keys, create, "COMMENT ON COLUMN t.a IS NULL; COMMENT ON COLUMN default.t.b IS 'x'; COMMENT ON TABLE t IS 'y'")

	renamed := mustRead(t, create, "ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME TO v; ALTER TABLE v SET SERDE 'a.B' WITH SERDEPROPERTIES (k=1)").Object("default.v")
	if !cmp.Equal(renamed.FormerIDs, []string{"default.t", "default.u"}) || renamed.Table.Storage.Serde != "a.B" || renamed.Table.SerdeParameters["k"] != "1" {
		t.Errorf("got %+v", renamed)
	}
}
