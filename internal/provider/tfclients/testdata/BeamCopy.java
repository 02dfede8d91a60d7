import java.util.HashMap;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.hcatalog.HCatalogIO;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Copies lake.words to a partition of lake.copies on the Spark runner. Each argument is a property, as key=value. */
public final class BeamCopy {
    private BeamCopy() {}

    public static void main(String[] args) {
        Map<String, String> properties = new HashMap<>();
        for (String arg : args) {
            String[] entry = arg.split("=", 2);
            properties.put(entry[0], entry[1]);
        }
        Pipeline pipeline = Pipeline.create(PipelineOptionsFactory.fromArgs("--runner=SparkRunner").create());
        pipeline.apply(HCatalogIO.read().withConfigProperties(properties).withDatabase("lake").withTable("words"))
                .apply(HCatalogIO.write().withConfigProperties(properties).withDatabase("lake").withTable("copies")
                        .withPartition(new HashMap<>(Map.of("source", "beam"))));
        pipeline.run().waitUntilFinish();
    }
}
