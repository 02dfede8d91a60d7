package org.apache.oozie.action.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.apache.oozie.WorkflowActionBean;
import org.apache.oozie.WorkflowJobBean;
import org.apache.oozie.action.ActionExecutor;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.command.wf.ActionXCommand;
import org.apache.oozie.command.wf.SubmitXCommand;
import org.apache.oozie.service.Services;
import org.apache.oozie.util.XConfiguration;
import org.apache.oozie.util.XmlUtils;
import org.apache.oozie.workflow.lite.LiteWorkflowApp;
import org.apache.oozie.workflow.lite.NodeDef;
import org.jdom.Element;

/**
 * Takes each job on standard input through Oozie's client, server and launcher, up to the start of Spark, and answers on standard
 * output, one line of JSON each. It makes Oozie's own calls in Oozie's order, without the web server, the database and YARN that lie
 * between them. Some of those calls are visible only in this package.
 */
public final class OozieActions {
    private OozieActions() {}

    public static void main(String[] args) throws Exception {
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        new Services().init();
        ObjectMapper json = new ObjectMapper();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Map<String, Object> answer;
            try {
                answer = Map.of("rows", List.of(prepare(json.readTree(line))));
            } catch (Exception | LinkageError e) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                answer = Map.of("error", trace.toString());
            }
            answers.println(json.writeValueAsString(answer));
        }
        System.exit(0); // The threads of Oozie's services would keep the JVM alive.
    }

    private static Map<String, Object> prepare(JsonNode request) throws Exception {
        File dir = new File(request.get("Dir").asText());
        WorkflowJobBean job = submit(send(request.get("Properties").asText(), dir));

        // What ActionStartXCommand does.
        LiteWorkflowApp app = (LiteWorkflowApp) job.getWorkflowInstance().getApp();
        NodeDef node = app.getNode(app.getNode(":start:").getTransitions().get(0));
        WorkflowActionBean action = new WorkflowActionBean();
        action.setName(node.getName());
        action.setCred(node.getCred());
        ActionExecutor.Context context = new ActionXCommand.ActionExecutorContext(job, action);
        action.setConf(context.getELEvaluator().evaluate(XmlUtils.removeComments(node.getConf()), String.class));

        // What JavaActionExecutor.submitLauncher does.
        SparkActionExecutor executor = new SparkActionExecutor();
        Element xml = XmlUtils.parseXml(action.getConf());
        Configuration conf = executor.loadHadoopDefaultResources(context, xml);
        executor.setupActionConf(conf, context, xml, new Path(job.getAppPath()));
        Map<String, CredentialsProperties> credentials = executor.setCredentialPropertyToActionConf(context, action, conf);
        Map<String, Object> resolved = new HashMap<>();
        credentials.forEach((name, credential) -> resolved.put(name, credential.getProperties()));
        // There is no HiveServer2 to ask for a token.
        credentials.values().removeIf(credential -> credential.getType().equals("hive2"));
        Credentials tokens = new Credentials();
        executor.setCredentialTokens(tokens, conf, context, action, credentials);
        File tokenFile = new File(dir, "tokens");
        try (DataOutputStream out = new DataOutputStream(new FileOutputStream(tokenFile))) {
            tokens.writeTokenStorageToStream(out);
        }

        return Map.of("Properties", new XConfiguration(new StringReader(job.getConf())).toProperties(), "Credentials", resolved,
                "TokenFile", tokenFile.getPath(), "Arguments", launcherArguments(conf, new File(dir, "action.xml")));
    }

    /** Returns job.properties as the server's servlet gets them from `oozie job -config`. */
    private static Configuration send(String jobProperties, File app) throws Exception {
        OozieClient client = new OozieClient("unused");
        Properties properties = client.createConfiguration();
        properties.load(new StringReader(jobProperties));
        properties.setProperty(OozieClient.APP_PATH, app.toURI().toString());
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        client.writeToXml(properties, body);
        return new XConfiguration(new ByteArrayInputStream(body.toByteArray())).trim().resolve();
    }

    /** Validates and submits the workflow, and returns the job that Oozie would store in its database. */
    private static WorkflowJobBean submit(Configuration conf) throws Exception {
        SubmitXCommand command = new SubmitXCommand(conf);
        command.call();
        Field toStore = SubmitXCommand.class.getDeclaredField("insertList");
        toStore.setAccessible(true);
        return (WorkflowJobBean) ((List<?>) toStore.get(command)).get(0);
    }

    /** Hands the action to the launcher in a file, and returns what SparkMain would give to spark-submit. */
    private static List<String> launcherArguments(Configuration action, File file) throws Exception {
        try (OutputStream out = new FileOutputStream(file)) {
            action.writeXml(out);
        }
        System.setProperty("oozie.action.conf.xml", file.getPath());
        return new SparkArgsExtractor(LauncherMain.loadActionConf()).extract(new String[0]);
    }
}
