import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.aws.glue.GlueCatalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** Carries out each request on standard input with Iceberg's GlueCatalog, and answers on standard output, one line of JSON each. */
public final class IcebergOnGlue {
    private IcebergOnGlue() {}

    /** The arguments are the catalog's properties, as name=value. */
    public static void main(String[] args) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        ObjectMapper json = new ObjectMapper();
        GlueCatalog catalog = new GlueCatalog();
        catalog.initialize("glue", byName(List.of(args)));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Map<String, Object> answer;
            try {
                JsonNode request = json.readTree(line);
                List<String> arguments = new ArrayList<>();
                request.get("Arguments").forEach(argument -> arguments.add(argument.asText()));
                answer = Map.of("rows", run(catalog, request.get("Action").asText(), request.get("Name").asText(), arguments));
            } catch (Exception | LinkageError e) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                answer = Map.of("error", trace.toString());
            }
            answers.println(json.writeValueAsString(answer));
        }
    }

    private static List<List<String>> run(GlueCatalog catalog, String action, String name, List<String> arguments) throws IOException {
        TableIdentifier id = TableIdentifier.parse(name);
        switch (action) {
            case "create database" -> catalog.createNamespace(Namespace.of(name), byName(arguments));
            case "create" -> {
                Schema schema = SchemaParser.fromJson(arguments.get(0));
                PartitionSpec spec = PartitionSpec.builderFor(schema).bucket(schema.columns().get(0).name(), 2).build();
                catalog.createTable(id, schema, spec, byName(arguments.subList(1, arguments.size())));
            }
            case "drop column" -> catalog.loadTable(id).updateSchema().deleteColumn(arguments.get(0)).commit();
            case "append" -> append(catalog.loadTable(id), byName(arguments));
            case "rows" -> {
                return rows(catalog.loadTable(id));
            }
            case "columns" -> {
                return catalog.loadTable(id).schema().columns().stream().map(column -> List.of(column.name(), column.type().toString())).toList();
            }
            case "properties" -> {
                Map<String, String> properties = catalog.loadTable(id).properties();
                return arguments.stream().map(key -> List.of(properties.getOrDefault(key, "NULL"))).toList();
            }
            default -> throw new IllegalArgumentException("no action " + action);
        }
        return List.of();
    }

    private static Map<String, String> byName(List<String> assignments) {
        Map<String, String> values = new HashMap<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            values.put(parts[0], parts[1]);
        }
        return values;
    }

    private static void append(Table table, Map<String, String> values) throws IOException {
        Record row = GenericRecord.create(table.schema());
        values.forEach((column, text) -> row.setField(column, Conversions.fromPartitionString(table.schema().findType(column), text)));
        PartitionKey partition = new PartitionKey(table.spec(), table.schema());
        partition.partition(row);
        String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".avro");
        DataWriter<Record> writer = Avro.writeData(table.io().newOutputFile(location)).forTable(table).withPartition(partition)
                .createWriterFunc(org.apache.iceberg.data.avro.DataWriter::create).overwrite().build();
        try (writer) {
            writer.write(row);
        }
        table.newFastAppend().appendFile(writer.toDataFile()).commit();
    }

    private static List<List<String>> rows(Table table) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                try (CloseableIterable<Record> records = Avro.read(table.io().newInputFile(task.file().location()))
                        .project(table.schema()).createResolvingReader(PlannedDataReader::create).build()) {
                    for (Record record : records) {
                        List<String> cells = new ArrayList<>();
                        for (Types.NestedField column : table.schema().columns()) {
                            cells.add(Objects.toString(record.getField(column.name()), "NULL"));
                        }
                        rows.add(cells);
                    }
                }
            }
        }
        return rows;
    }
}
