import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.HiveResult;
import scala.Tuple2;

/** Runs each SQL statement on standard input and answers on standard output, one line of JSON each. */
public final class Statements {
    private Statements() {}

    public static void main(String[] args) throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        ObjectMapper json = new ObjectMapper();
        SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Map<String, Object> answer;
            try {
                answer = Map.of("rows", run(spark, json.readValue(line, String.class)));
            } catch (Exception | LinkageError e) {
                answer = Map.of("error", describe(e));
            }
            answers.println(json.writeValueAsString(answer));
        }
    }

    private static List<List<String>> run(SparkSession spark, String statement) {
        List<List<String>> rows = new ArrayList<>();
        for (Row row : spark.sql(statement).collectAsList()) {
            List<String> cells = new ArrayList<>();
            for (int i = 0; i < row.size(); i++) {
                cells.add(HiveResult.toHiveString(new Tuple2<>(row.get(i), row.schema().apply(i).dataType()),
                        false, HiveResult.getTimeFormatters(), HiveResult.getBinaryFormatter()));
            }
            rows.add(cells);
        }
        return rows;
    }

    private static String describe(Throwable e) {
        return e.getCause() == null ? e.toString() : e + "\ncaused by " + describe(e.getCause());
    }
}
