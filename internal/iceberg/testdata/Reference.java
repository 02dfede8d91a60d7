import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;

/**
 * Evolves a table in memory with Iceberg's own library. Each line of input is one commit, as words
 * between tabs, and is answered with the table's metadata or with why the library refused.
 */
public final class Reference implements TableOperations {
    private TableMetadata metadata;

    public static void main(String[] args) throws IOException {
        Reference reference = new Reference();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            try {
                System.out.println(TableMetadataParser.toJson(reference.run(line.split("\t", -1))));
            } catch (RuntimeException e) {
                System.out.println("refused: " + e.toString().replace('\n', ' '));
            }
        }
    }

    private TableMetadata run(String[] w) {
        Table table = new BaseTable(this, "t");
        switch (w[0]) {
            case "read" -> {
                return TableMetadataParser.fromJson(w[1]);
            }
            case "create" -> create(w);
            case "schema" -> alter(table.updateSchema(), w).commit();
            case "identify" -> table.updateSchema().setIdentifierFields(List.of(w).subList(1, w.length)).commit();
            case "partition" -> partition(table, w);
            case "sort" -> sort(table.replaceSortOrder(), w);
            case "format" -> metadata = metadata.upgradeToFormatVersion(Integer.parseInt(w[1]));
            default -> throw new AssertionError(w[0]);
        }
        return metadata;
    }

    private void create(String[] w) {
        Schema schema = SchemaParser.fromJson(w[2]);
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (int i = 3; i < w.length; i += 2) {
            String column = w[i + 1];
            switch (w[i]) {
                case "identity" -> spec.identity(column);
                case "year" -> spec.year(column);
                case "month" -> spec.month(column);
                case "day" -> spec.day(column);
                case "hour" -> spec.hour(column);
                case "bucket[8]" -> spec.bucket(column, 8);
                case "truncate[4]" -> spec.truncate(column, 4);
                default -> throw new AssertionError(w[i]);
            }
        }
        metadata = TableMetadata.newTableMetadata(schema, spec.build(), "file:/t", Map.of("format-version", w[1]));
        new BaseTable(this, "t").updateProperties()
                .set("schema.name-mapping.default", NameMappingParser.toJson(MappingUtil.create(metadata.schema()))).commit();
    }

    /** Takes operations of four words each. */
    private static UpdateSchema alter(UpdateSchema update, String[] w) {
        for (int i = 1; i < w.length; i += 4) {
            String[] o = Arrays.copyOfRange(w, i + 1, i + 4);
            switch (w[i]) {
                case "add" -> update.addColumn(o[0].isEmpty() ? null : o[0], o[1], type(o[2]));
                case "add required" -> update.addRequiredColumn(o[0].isEmpty() ? null : o[0], o[1], type(o[2]));
                case "drop" -> update.deleteColumn(o[0]);
                case "rename" -> update.renameColumn(o[0], o[1]);
                case "retype" -> update.updateColumn(o[0], type(o[1]).asPrimitiveType());
                case "comment" -> update.updateColumnDoc(o[0], o[1].isEmpty() ? null : o[1]);
                case "optional" -> update.makeColumnOptional(o[0]);
                case "require" -> update.requireColumn(o[0]);
                case "first" -> update.moveFirst(o[0]);
                default -> throw new AssertionError(w[i]);
            }
        }
        return update;
    }

    private static void partition(Table table, String[] w) {
        UpdatePartitionSpec update = table.updateSpec();
        for (PartitionField field : table.spec().fields()) {
            // The placeholders that format 1 needed are not carried into a later format's specs.
            if (field.transform().isVoid() && ((BaseTable) table).operations().current().formatVersion() > 1) {
                update.removeField(field.name());
            }
        }
        (w[1].equals("add") ? update.addField(term(w[2], w[3])) : update.removeField(term(w[2], w[3]))).commit();
    }

    private static void sort(ReplaceSortOrder order, String[] w) {
        for (int i = 1; i < w.length; i += 4) {
            NullOrder nulls = Boolean.parseBoolean(w[i + 3]) ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST;
            if (Boolean.parseBoolean(w[i + 2])) {
                order.desc(term(w[i], w[i + 1]), nulls);
            } else {
                order.asc(term(w[i], w[i + 1]), nulls);
            }
        }
        order.commit();
    }

    private static Term term(String transform, String column) {
        return Expressions.transform(column, Transforms.fromString(transform));
    }

    /** Takes the type of a schema's only column. */
    private static Type type(String schema) {
        return SchemaParser.fromJson(schema).columns().get(0).type();
    }

    @Override public TableMetadata current() { return metadata; }
    @Override public TableMetadata refresh() { return metadata; }
    @Override public void commit(TableMetadata base, TableMetadata next) { metadata = next; }
    @Override public FileIO io() { throw new AssertionError(); }
    @Override public String metadataFileLocation(String name) { throw new AssertionError(); }
    @Override public LocationProvider locationProvider() { throw new AssertionError(); }
}
